description: Plan, implement, review in parallel, verify

rules:
  documents:
    plan:
      files: ["docs/artifacts/*/plan.md"]
      sections:
        - { heading: [Approach, 方案], hint: "The change, and why this one." }
        - { heading: [Files, 文件], hint: "What changes where." }
        - { heading: [Tests, 测试], hint: "What will show that it works." }
