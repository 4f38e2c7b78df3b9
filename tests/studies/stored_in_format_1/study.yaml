format: 1
title: Small
language: 'no'
measures:
- qa
- surprisal
factors:
  length:
  - '007'
  - '1.50'
  ambiguity:
  - 'yes'
  - 'no'
contrast: ambiguity
analysis:
  spillover: 1
