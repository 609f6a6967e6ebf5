description: A text without code, with an outline, chapters in parallel, an editor and the author's gate

rules:
  documents:
    outline:
      files: ["docs/artifacts/*/outline.md"]
      sections:
        - { heading: [Premise, 主旨], hint: "What the text says, and to whom." }
        - { heading: [Voice, 文风], hint: "Person, tense, tone and length." }
        - { heading: [Shared facts, 共同设定], hint: "Names, terms and events on which all chapters must agree." }
        - { heading: [Chapters, 章节], hint: "For each chapter, where it begins, what it covers and where it ends." }

parts:
  chapter:
    description: A chapter, written to manuscript/NAME.md
    default: { "01": [], "02": [], "03": [] }
