"""Any other Gymnasium game, the user's own included."""
