description: The same as write, one task at a time and with every file named
opens: true
mode: strict
includes: [write]
