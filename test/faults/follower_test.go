package faults_test

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

const followerTimeout = 3 * time.Second

// A sighting is an event, and a time by which it had happened.
type sighting struct {
	event
	Seen time.Duration
}

// A follower reads the feed throughout a run, each page from another instance.
type follower struct {
	mu   sync.Mutex
	seen []sighting
}

func (r *run) startFollower() {
	r.follower = new(follower)
	var following sync.WaitGroup
	following.Go(func() { r.follower.follow(r) })
	r.t.Cleanup(following.Wait)
}

func (f *follower) follow(r *run) {
	cursor := ""
	for turn := 0; sleep(r.t.Context(), meanPause); turn++ {
		ctx, stop := context.WithTimeout(r.t.Context(), followerTimeout)
		p, status, err := readPage[event](ctx, r.instances[turn%len(r.instances)].URL, "/v1/events?limit=50&wait=1", cursor)
		stop()
		switch {
		case err == nil:
			cursor = p.NextCursor
			f.note(p.Items)
		case status != 0 && status != http.StatusServiceUnavailable:
			r.t.Errorf("the follower was turned away: %v", err)
			return
		}
	}
}

func (f *follower) note(events []event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range events {
		f.seen = append(f.seen, sighting{e, now()})
	}
}

func (f *follower) sightings() []sighting {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.seen)
}
