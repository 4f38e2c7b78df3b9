surprisal:
  models:
    small: {id: distilbert/distilgpt2}
