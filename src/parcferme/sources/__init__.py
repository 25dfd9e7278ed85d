"""From what a user hands in to a stream of inputs. Nothing here uses the network."""
