package app

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
	"github.com/orderd/orderd/internal/storage/index"
)

func TestTheLogSaysOnceThatIndexesAreBeingFilledAndOnceThatTheyAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, new(riggedStore), Options{})
		mustQueue(t, s, "B", 2000, 1)
		err := s.store.Update(t.Context(), tenant, func(ctx context.Context, load commit.Load) (domain.Change, error) {
			found, err := load(ctx, domain.Keys{})
			restored := index.State{Unindexed: found.Feed.Last}
			return domain.Change{Feed: found.Feed, Documents: []domain.Document{restored.Document()}}, err
		})
		if err != nil {
			t.Fatal(err)
		}
		stop := runChores(t, s)
		time.Sleep(time.Minute)
		if log := stop(); strings.Count(log, "filling the indexes") != 1 || strings.Count(log, "the indexes are filled") != 1 {
			t.Errorf("the log says:\n%s", log)
		}
	})
}
