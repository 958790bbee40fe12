package contract

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func must(t testing.TB, doing string, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatalf("%s: %v", doing, err)
		}
	}
}

// identicalTimes tells apart one instant in two locations, as [reflect.DeepEqual] does.
var identicalTimes = cmp.Transformer("Time", func(t time.Time) string { return t.GoString() })

// equal is exact: an empty list is not nil, and a time in another location is another time.
func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got, identicalTimes))
	}
}

// equalList is equal, except that the lists themselves may be nil or empty.
func equalList[T any](t testing.TB, what string, got, want []T) {
	t.Helper()
	if len(got)+len(want) > 0 {
		equal(t, what, got, want)
	}
}

// equalSet is equalList for lists in any order.
func equalSet[T any](t testing.TB, what string, got, want []T, order func(a, b T) int) {
	t.Helper()
	equalList(t, what, sorted(got, order), sorted(want, order))
}

// eventually polls until the condition holds.
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > slack {
			t.Fatalf("waited %v in vain until %s", slack, what)
		}
	}
}

// promptly fails if the call, which must not end the test, is still running after the slack.
func promptly(t testing.TB, what string, call func() error) error {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- call() }()
	select {
	case err := <-result:
		return err
	case <-time.After(slack):
		t.Fatalf("%s has not returned after %v", what, slack)
		return nil
	}
}

// keepsItsDeadline wants a call that has a [shortDeadline] to end soon after it. A busy
// machine makes some tries late, but only a call that ignores its deadline is late in all.
func keepsItsDeadline(t testing.TB, what string, call func(try int)) {
	t.Helper()
	const tries = 8
	for try := range tries {
		began := time.Now()
		_ = promptly(t, what, func() error {
			call(try)
			return nil
		})
		if time.Since(began) <= shortDeadline+overrun {
			return
		}
	}
	t.Errorf("%s overran a deadline of %v by more than %v, in each of %d tries", what, shortDeadline, overrun, tries)
}

func sorted[T any](list []T, order func(a, b T) int) []T {
	return slices.SortedFunc(slices.Values(list), order)
}

func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func only[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !keep(element) })
}

func listOf[T any](n int, element func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = element(i)
	}
	return list
}
