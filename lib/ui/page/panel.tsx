import { mount } from "./mount.ts";
import { Picker, type PickerProps } from "./picker.tsx";

mount((props: PickerProps) => (
  <main class="standalone">
    <Picker {...props} />
  </main>
));
