import type { JSX } from "preact";
import type { Plan, Usage } from "../../generated/types.ts";
import { usageFigures } from "../../messages/figures.ts";
import { oneLine } from "../../protocol/text.ts";
import { exactly, shortId, Words } from "./parts.tsx";
import { say } from "./say.ts";

const DETAILS = ["needs", "reviews", "write", "outputs", "checks", "suggestedChecks", "run", "acceptance"] as const;

/** What each task may change and what is run for it, since nobody has read a drafted plan yet. */
export function DraftedPlan({ plan, usage }: { plan: Plan; usage?: Usage }): JSX.Element {
  return (
    <>
      <h2 class="words">{oneLine(plan.goal)}</h2>
      {usage && <p class="meta">{say("goal.planning", { figures: usageFigures(usage).join(" · ") })}</p>}
      <ol class="plan">
        {plan.tasks.map((task) => (
          <li key={task.id}>
            <p class="facts">
              <b>{shortId(task.id)}</b>
              <span class="tag">{oneLine(task.role ?? say("status.person"))}</span>
            </p>
            <Words>{task.goal}</Words>
            {DETAILS.map((key) => {
              const items = [task[key] ?? []].flat();
              if (items.length === 0) return null;
              return (
                <p key={key} class="detail">
                  <span class="meta">{say(`goal.task.${key}`)}</span>
                  <span>
                    {items.map((item) =>
                      key === "acceptance" ? (
                        <span key={item}>{oneLine(item)}</span>
                      ) : (
                        <code key={item}>{exactly(item)}</code>
                      ),
                    )}
                  </span>
                </p>
              );
            })}
          </li>
        ))}
      </ol>
    </>
  );
}
