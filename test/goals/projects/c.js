// A library that Make builds beside its sources.
import { C_TOOLS, lend } from "../support/toolchains.js";

export const test = "make test";

export const files = {
  ".gitignore": "*.o\n/run-tests\n",
  Makefile: `CFLAGS = -Wall -Werror -Isrc

all: src/range.o

run-tests: tests/range_test.o src/range.o
	$(CC) -o $@ $^

src/range.o tests/range_test.o: src/range.h

test: run-tests
	./run-tests

.PHONY: all test
`,
  "src/range.h": "int within(int value, int low, int high);\n",
  "src/range.c": `#include "range.h"

int within(int value, int low, int high) { return low <= value && value <= high; }
`,
  "tests/range_test.c": `#include <assert.h>
#include <stdio.h>
#include "range.h"

int main(void) {
  assert(within(2, 1, 3));
  puts("all passed");
}
`,
};

export async function prepare(_t, repo) {
  lend(repo, "make", ...C_TOOLS);
}
