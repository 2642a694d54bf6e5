"""The API is held to what its schema and its guide say."""
