"""Reading sources from the network and the disk, politely."""
