"""What an article is about, what kind of piece it is, and where its writer stands."""
