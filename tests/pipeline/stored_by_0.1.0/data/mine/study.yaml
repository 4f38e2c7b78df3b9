format: 1
measures: [surprisal]
