description: Outline a text, write its chapters in parallel, edit them, and ask the author
opens: true
tasks:
  - id: TASK-outline
    role: outliner
    goal: "Outline the text. Its chapters are: {chapter}"
    outputs: [$TEAM_ARTIFACTS/outline.md]
  - id: TASK-chapter-{part}
    each: chapter
    role: writer
    goal: Write chapter {part}
    needs: [TASK-outline]
    outputs: ["manuscript/{part}.md"]
  - id: TASK-edit
    role: editor
    goal: Read the chapters as one text
    reviews: [TASK-chapter-*]
    inputs: [$TEAM_ARTIFACTS/outline.md]
  - id: TASK-author
    kind: gate
    goal: Is this the text that you want?
    needs: [TASK-edit]
