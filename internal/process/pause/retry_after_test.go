package pause

import (
	"math"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := func(in time.Duration) string { return time.Now().Add(in).UTC().Format(http.TimeFormat) }
		for text, want := range map[string]time.Duration{
			"7": 7 * time.Second, date(time.Minute): time.Minute, "99999999999999999999": math.MaxUint32 * time.Second,
			"": 0, "-1": 0, "soon": 0, date(-time.Minute): 0,
		} {
			if got := AskedIn(http.Header{"Retry-After": {text}}); got != want {
				t.Errorf("%q gives %v, want %v", text, got, want)
			}
		}
	})
}
