"""Getting pages from the network: HTTP, robots.txt, pacing, the private-address guard and the browser."""
