package webhook

import (
	"bytes"
	"fmt"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/feed"
)

// The most bytes in a batch of more than one event.
const (
	maxBody   = 1 << 20
	newBody   = maxBody * 3 / 4 // leaves room for its orders to grow before a retry, which keeps its events
	smallBody = 64 << 10        // while the instance has maxLargeBodies under way
)

// A Format writes the JSON that receivers get. It is the API's, so that they know events and orders by one shape.
type Format interface {
	// WriteEvent appends the body for one event. The order is nil if there is none to show.
	WriteEvent(*bytes.Buffer, *domain.Event, *domain.Order) error

	// BatchEnvelope returns what comes before and after a list of such bodies, whose first event has the given time.
	BatchEnvelope(time.Time) (head, tail []byte)
}

// A message is one stretch of the feed, and the request for those of its events that the endpoint wants.
type message struct {
	format      Format
	batched     bool
	typeChanges uint64 // the endpoint's
	room        int    // the most bytes in a body of more than one event

	end     domain.Position // of the last event that it passes
	damaged []uint64        // the numbers of those that cannot be sent

	events      int
	first, last domain.Position
	firstAt     time.Time
	text        bytes.Buffer
	head, tail  []byte
}

func (m *message) isEmpty() bool { return m.end == domain.Position{} }

// add reports false, and changes nothing, if the event's body does not fit. The first always does.
func (m *message) add(e *domain.Event, body []byte) bool {
	switch {
	case m.events == 0:
		m.begin(e)
	case m.text.Len()+len(",")+len(body)+len(m.tail) > m.room:
		return false
	default:
		m.text.WriteByte(',')
	}
	m.text.Write(body)
	m.last = e.Position
	m.events++
	return true
}

func (m *message) begin(e *domain.Event) {
	m.first, m.firstAt = e.Position, e.At
	if m.batched {
		m.head, m.tail = m.format.BatchEnvelope(e.At)
		m.text.Write(m.head)
	}
}

// id returns the value of the webhook-id header. Receivers drop repeats by it, so batches share one only if they share every event.
func (m *message) id() string {
	first := feed.EventID(m.first)
	switch {
	case !m.batched:
		return first
	case m.typeChanges == 0:
		return first + "-" + feed.EventID(m.last)
	}
	return fmt.Sprintf("%s-%s-%d", first, feed.EventID(m.last), m.typeChanges)
}

// halfSize returns the size of a batch with half as much in its list.
func (m *message) halfSize() int { return (len(m.head)+m.text.Len())/2 + len(m.tail) }

func (m *message) body() []byte { return append(m.text.Bytes(), m.tail...) }
