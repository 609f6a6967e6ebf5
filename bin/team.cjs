#!/usr/bin/env node
require("../dist/cli/team.cjs");
