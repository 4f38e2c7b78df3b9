"""Wang and Sadrzadeh, "Sheaves and garden-path sentences": the signalling fraction."""
