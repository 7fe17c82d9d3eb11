package mcp

// Set is the servers of one chat turn, with the tools and prompts that they had when it began.
type Set struct {
	service  *Service
	servers  []*server
	catalogs []*catalog // of each server
}

// End lets go of the servers.
func (set *Set) End() {
	s := set.service
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, server := range set.servers {
		server.turns--
	}
	s.retire(func(*server) bool { return false })
}
