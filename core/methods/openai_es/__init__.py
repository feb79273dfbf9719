"""OpenAI ES (Salimans and others, 2017)."""
