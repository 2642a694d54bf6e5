"""The duplicate queue. Pairs are found and rejected between questions, and shown between their threads."""
