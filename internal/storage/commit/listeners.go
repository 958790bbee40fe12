package commit

import (
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/agenda"
)

// A Listener learns that a tenant needs attention, with the entries that say so.
type Listener func(domain.Tenant, []agenda.Entry)

// Listen spares whoever serves a topic in this process its next reading of the agenda. A nil listener ends that.
func (s *Store) Listen(topic agenda.Topic, listener Listener) { s.listeners.Set(topic, listener) }

// Wake tells the claim's listener, if it has one.
func (s *Store) Wake(tenant domain.Tenant, claim agenda.Claim) {
	if listener := s.listeners.Get(claim.Topic); listener != nil {
		listener(tenant, claim.Entries(tenant))
	}
}

func (s *Store) wakeForEvents(tenant domain.Tenant, state agenda.State) {
	for _, claim := range state.Claims {
		if claim.OnEvent {
			s.Wake(tenant, claim)
		}
	}
}
