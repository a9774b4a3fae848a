"""Real models, through the vendors' async SDK clients."""
