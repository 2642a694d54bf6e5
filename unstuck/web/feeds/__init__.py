"""What feed readers and search engines read. It is all as a visitor who is not signed in would see it."""
