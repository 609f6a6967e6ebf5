description: Release notes, with an adviser, a review and a gate. Its agents are a script, so it needs no model

rules:
  advisers: [historian]
  documents:
    notes:
      files: ["docs/artifacts/*/notes.md"]
      frontMatter: { artifact: $name, date: $date }
      sections:
        - { heading: [Changes], hint: "One line for each." }
        - { heading: [Verdict], passes: [publish], blocks: [hold] }
