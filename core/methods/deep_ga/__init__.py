"""Deep GA (Such and others, 2017), and the networks of seeds that OpenAI ES shares."""
