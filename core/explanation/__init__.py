"""Why a network acted as it did, and why a genome is in its species. Needs no compiled kernel."""
