package baseurl

import (
	"strings"
	"testing"
)

const secret = "very-secret"

func TestABadAddressGetsItsCauseAndIsNotQuoted(t *testing.T) {
	for address, want := range map[string]string{
		"":                                     "http:// or https://",
		"127.0.0.1:8080":                       "http:// or https://",
		"me:" + secret + "@localhost":          "http:// or https://",
		"ftp://127.0.0.1":                      "http:// or https://",
		"http://:8080":                         "HOST:PORT",
		"http://me:" + secret + "%@127.0.0.1":  "HOST:PORT",
		"http://me:" + secret + "@127.0.0.1":   "user or password",
		"http://127.0.0.1/?password=" + secret: "? or #",
		"http://127.0.0.1:80800":               "65535",
	} {
		if _, err := Parse(address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v, want %q", address, err, want)
		}
	}
}

func TestAnAddressMayHaveABasePath(t *testing.T) {
	for _, address := range []string{"http://127.0.0.1:8080", "https://[::1]/shop/"} {
		if got, err := Parse(address); err != nil || got.String() != address {
			t.Errorf("%q: got %v, %v", address, got, err)
		}
	}
}
