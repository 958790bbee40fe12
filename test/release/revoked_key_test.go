package release_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAWebhookWhoseKeyRelease2RevokedDeliversNothing(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	keysFile, stored := t.TempDir()+"/keys.yaml", onEmbedded(t)
	newKey := func() string {
		return strings.TrimSpace(runner(testbed.Release2.Run).succeed(t, "", "key new", "--tenant", "acme", "--keys-file", keysFile))
	}
	kept := newKey()
	withoutRevoked, err := os.ReadFile(keysFile)
	if err != nil {
		t.Fatal(err)
	}
	revoked := newKey()
	flags := append([]string{"--keys-file", keysFile, "--webhook-allow", "127.0.0.0/8"}, stored.flags...)
	old := testbed.Release2.Orderd(t, flags...)
	hook := func(key string) string {
		made := client{t: t, url: old.URL, apiKey: key}.do(post("/v1/webhooks", "", fmt.Sprintf(`{"url": %q}`, receiver.URL)))
		return "/v1/webhooks/" + made.body.text("id")
	}
	ofKept, ofRevoked := hook(kept), hook(revoked)
	stop(t, old)
	if err := os.WriteFile(keysFile, withoutRevoked, 0o600); err != nil {
		t.Fatal(err)
	}

	c := client{t: t, url: testbed.Orderd(t, flags...).URL, apiKey: kept}
	c.do(put("/v1/stock/A", `{"on_hand": 1}`))
	testbed.Until(t, "one webhook is disabled", func() bool { return c.get(ofRevoked).text("disabled_reason") == "key_revoked" })
	testbed.Until(t, "the other has delivered", func() bool { return c.get(ofKept).text("last_delivery_at") != "" })
	if at := c.get(ofRevoked).text("last_delivery_at"); at != "" {
		t.Errorf("the revoked key's webhook delivered at %s", at)
	}
}
