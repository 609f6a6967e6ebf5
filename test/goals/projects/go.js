// A module with a library package and a command that uses it.
import { dirname, join } from "node:path";
import { lend, locate } from "../support/toolchains.js";

export const test = "go test ./...";

export const files = {
  "go.mod": "module example.com/greeter\n\ngo 1.19\n",
  "greet/greet.go": `package greet

// Hello greets someone by name.
func Hello(name string) string {
	return "Hello, " + name
}
`,
  "greet/greet_test.go": `package greet

import "testing"

func TestHello(t *testing.T) {
	if got := Hello("Ada"); got != "Hello, Ada" {
		t.Fatalf("got %q", got)
	}
}
`,
  "cmd/greeter/main.go": `package main

import (
	"fmt"

	"example.com/greeter/greet"
)

func main() {
	fmt.Println(greet.Hello("world"))
}
`,
};

export async function prepare(_t, repo) {
  lend(repo, "go", join(dirname(locate("go")), "gofmt"));
}
