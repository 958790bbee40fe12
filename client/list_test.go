package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// collect returns what a list gives before its error, if it has one.
func collect[T any](list iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range list {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func TestAListGoesOnPastAnEmptyPageAndA503(t *testing.T) {
	c, server := scripted(t,
		ok(`{"items":[{"sku":"A"}],"next_cursor":"a+b"}`), refused(503, "overloaded"),
		ok(`{"items":[],"next_cursor":"c"}`), ok(`{"items":[{"sku":"B"}]}`))
	items := c.Items(t.Context(), ItemFilter{Prefix: "p"})
	if got, err := collect(items); err != nil || len(got) != 2 || got[0].SKU != "A" || got[1].SKU != "B" {
		t.Errorf("got %v, %v", got, err)
	}
	for first, err := range items {
		if err != nil || first.SKU != "B" {
			t.Errorf("a second pass began with %v, %v", first, err)
		}
		break
	}
	const second = "cursor=a%2Bb&limit=1000&prefix=p"
	server.expect(t, "prefix=p", second, second, "cursor=c&limit=1000&prefix=p", "prefix=p")
}

func TestNoSKUsAreNotAllSKUs(t *testing.T) {
	c, server := scripted(t, ok(`{"items":[{"sku":"A"}]}`))
	if got, err := collect(c.Items(t.Context(), ItemFilter{SKUs: []string{}})); got != nil || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	server.expect(t)
}

func TestAListThatIsNoneOrNeverEndsFails(t *testing.T) {
	for _, body := range []string{`{}`, `{"items":[{}],"next_cursor":"same"}`} {
		c, _ := scripted(t, ok(body))
		_, listErr := collect(c.Locations(t.Context()))
		_, feedErr := collect(c.Events(t.Context(), ""))
		if !errors.Is(listErr, errNotOrderd) || !errors.Is(feedErr, errNotOrderd) {
			t.Errorf("%s: got %v and %v", body, listErr, feedErr)
		}
	}
}

func TestFollowingResumesAtItsCursorAndEndsWhenThatIsLost(t *testing.T) {
	c, server := scripted(t,
		ok(`{"items":[],"next_cursor":"1"}`), ok(`{"items":[],"next_cursor":"1"}`), hangUp,
		ok(`{"items":[{"id":"e"}],"next_cursor":"2"}`), refused(410, "cursor_expired"))
	pages, err := collect(c.Follow(t.Context(), Latest))
	var got []string
	for _, page := range pages {
		got = append(got, fmt.Sprint(len(page.Events), " to ", page.NextCursor))
	}
	if CodeOf(err) != "cursor_expired" || !slices.Equal(got, []string{"0 to 1", "1 to 2"}) {
		t.Errorf("got %q, %v", got, err)
	}
	const rest = "&limit=1000&wait=30"
	server.expect(t, "cursor=latest"+rest, "cursor=1"+rest, "cursor=1"+rest, "cursor=1"+rest, "cursor=2"+rest)
}

func TestFollowingWaitsWithinTheTimeoutAndNeverSpins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var waits []string
		c := inProcess(func(w http.ResponseWriter, r *http.Request) error {
			waits = append(waits, r.FormValue("wait"))
			_, err := io.WriteString(w, `{"items":[],"next_cursor":"1"}`)
			return err
		}).client(t, 10*time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), 900*time.Millisecond)
		defer cancel()
		_, err := collect(c.Follow(ctx, "1"))
		if !errors.Is(err, context.DeadlineExceeded) || !slices.Equal(waits, []string{"5", "5", "5", "5"}) {
			t.Errorf("got %v after the waits %q", err, waits)
		}
	})
}

func TestAFilterThatWasNeverFilledInListsNothing(t *testing.T) {
	c, server := scripted(t, ok(`{"items":[{"id":"another's"}]}`))
	var unset string
	for _, filter := range []OrderFilter{
		{CustomerID: unset}, {CustomerID: unset, Status: "paid"}, {CustomerID: "c1", ExternalRef: unset},
		{PaymentRef: unset}, {SKU: unset}, {CustomerID: 7}, {CustomerID: (*string)(nil)},
	} {
		if got, err := collect(c.Orders(t.Context(), filter)); got != nil || err == nil {
			t.Errorf("%+v gave %v, %v", filter, got, err)
		}
	}
	server.expect(t)
}
