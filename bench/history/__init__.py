"""What training on a history costs, and what a history costs while it rests."""
