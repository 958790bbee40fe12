package fair

import (
	"sync"

	"github.com/orderd/orderd/domain"
)

// A Pool is slots that tenants hold for a while. A tenant gets another only while it holds
// fewer than are free. So one tenant can take half, two a third each, and a newcomer always finds room.
type Pool struct {
	mu   sync.Mutex
	free int
	held map[domain.Tenant]int
}

// NewPool returns a pool of so many slots.
func NewPool(slots int) *Pool { return &Pool{free: slots, held: make(map[domain.Tenant]int)} }

// Take reports whether the tenant got a slot, which it must then give back.
func (p *Pool) Take(tenant domain.Tenant) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held[tenant] >= p.free {
		return false
	}
	p.held[tenant]++
	p.free--
	return true
}

// GiveBack undoes a Take.
func (p *Pool) GiveBack(tenant domain.Tenant) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free++
	p.held[tenant]--
	if p.held[tenant] == 0 {
		delete(p.held, tenant)
	}
}
