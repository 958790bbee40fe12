package e2e_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

// A merchant runs the stock commands, and calls the API, of one service.
type merchant struct{ caller }

func newMerchant(t *testing.T, serveArgs ...string) merchant {
	t.Helper()
	return merchant{serve(t, serveArgs...).caller}
}

// stock runs `orderd stock` with stdin, and returns its standard output. It
// ends the test unless the exit code is right and all the output holds each of the texts.
func (m merchant) stock(stdin, args string, exitCode int, texts ...string) string {
	m.t.Helper()
	stdout, stderr, code := testbed.Run(m.t, stdin, strings.Fields("stock "+args+" --url "+m.url)...)
	if code != exitCode {
		m.t.Fatalf("stock %s: exit code %d, want %d:\n%s%s", args, code, exitCode, stdout, stderr)
	}
	for _, text := range texts {
		if !strings.Contains(stdout+stderr, text) {
			m.t.Fatalf("stock %s: the output lacks %s:\n%s%s", args, text, stdout, stderr)
		}
	}
	return stdout
}

// has checks counts written as on hand/reserved/available.
func (m merchant) has(sku, want string) {
	m.t.Helper()
	var item struct {
		OnHand              int64 `json:"on_hand"`
		Reserved, Available int64
	}
	m.get("/v1/stock/" + url.PathEscape(sku)).want(200).into(&item)
	if got := fmt.Sprintf("%d/%d/%d", item.OnHand, item.Reserved, item.Available); got != want {
		m.t.Fatalf("%s is %s, want %s", sku, got, want)
	}
}

func (m merchant) hold(sku string, quantity int) (orderID string) {
	m.t.Helper()
	body := fmt.Sprintf(`{"customer_id":"c","lines":[{"sku":%q,"quantity":%d}]}`, sku, quantity)
	return m.keyed(testbed.Namespace()).post("/v1/orders", body).want(201).field("id")
}

func (m merchant) sell(sku string, quantity int) {
	m.t.Helper()
	path := "/v1/orders/" + m.hold(sku, quantity)
	m.post(path+"/pay", "").want(200)
	m.post(path+"/ship", "").want(200)
}

// losingReplyTo returns a merchant whose first request with a SKU reaches the service, but is answered with status after meanwhile has run.
func (m merchant) losingReplyTo(sku string, status int, meanwhile ...func()) merchant {
	m.t.Helper()
	var lost atomic.Bool
	return m.through(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
		body, _ := io.ReadAll(r.Body) // The service refuses a body that is cut short.
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !bytes.Contains(body, []byte(sku)) || lost.Swap(true) {
			service.ServeHTTP(w, r)
			return
		}
		service.ServeHTTP(httptest.NewRecorder(), r)
		for _, act := range meanwhile {
			act()
		}
		w.WriteHeader(status)
	})
}

// through returns a merchant whose requests go to a proxy in front of the service.
func (m merchant) through(handle func(w http.ResponseWriter, r *http.Request, service http.Handler)) merchant {
	m.t.Helper()
	target, err := url.Parse(m.url)
	if err != nil {
		m.t.Fatal(err)
	}
	service := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }} // It adds no sign of a proxy.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, service) }))
	m.t.Cleanup(proxy.Close)
	m.url = proxy.URL
	return m
}

func TestImportOnEveryBackend(t *testing.T) {
	t.Parallel()
	for backend, flags := range backends {
		t.Run(backend, func(t *testing.T) {
			m := newMerchant(t, flags(t)...)
			spacesAroundASKUMakeNoSecondItem(m)
			zeroIsACountAndBlankIsNot(m)
			anEditedExportDoesNotUndoShipments(m)
		})
	}
}

func spacesAroundASKUMakeNoSecondItem(m merchant) {
	m.put("/v1/stock/SKU1%20", `{"on_hand":1}`).want(200)
	m.stock("sku,on_hand\n\" SKU1 \",7\n", "import -", 0, "0 created, 1 changed")
	m.hold("SKU1", 2)
	m.has("SKU1", "7/2/5")
	if got := m.stock("", "export", 0); got != "sku,on_hand,exported_on_hand,reserved,available\nSKU1,7,7,2,5\n" {
		m.t.Fatalf("exported %q", got)
	}
}

func zeroIsACountAndBlankIsNot(m merchant) {
	m.stock("sku,on_hand\nA,5\nB,5\n", "import -", 0, "2 created")
	m.hold("A", 2)
	m.stock("sku,on_hand\nA,0\nB,\n", "import -", 0, `skipped, no count: row 3 ("B")`, "0 created, 1 changed, 0 unchanged, 1 skipped")
	m.has("A", "0/2/0")
	m.get("/v1/stock/A").want(200, `"shortfall":2`)
	m.has("B", "5/0/5")
}

func anEditedExportDoesNotUndoShipments(m merchant) {
	m.stock("sku,on_hand\nSOLD,5\nSOLD-OUT,5\nEDITED,5\nBOTH,5\nMET,5\nGONE,5\n", "import -", 0, "6 created")
	file := strings.NewReplacer("EDITED,5", "EDITED,9", "BOTH,5", "BOTH,9", "MET,5", "MET,4").Replace(m.stock("", "export", 0)) + "ADDED,3,,,\n"
	m.sell("SOLD", 1)
	m.sell("SOLD-OUT", 5)
	m.sell("BOTH", 1)
	m.sell("MET", 1)
	m.send(http.MethodDelete, "/v1/stock/GONE", "").want(204)

	const conflict, totals = `("BOTH") was edited from 5 to 9, but on_hand is now 4`, "1 created, 1 changed, 6 unchanged, 1 skipped, 1 in conflict"
	m.stock(file, "import --dry-run -", 1, `change "EDITED": 5 -> 9`, `create "ADDED": 3`, conflict, totals)
	m.has("EDITED", "5/0/5")
	m.stock(file, "import -", 1, conflict, totals, "--overwrite")
	for sku, want := range map[string]string{
		"SOLD": "4/0/4", "SOLD-OUT": "0/0/0", "EDITED": "9/0/9", "BOTH": "4/0/4", "MET": "4/0/4", "ADDED": "3/0/3",
	} {
		m.has(sku, want)
	}
	m.get("/v1/stock/GONE").want(404)
	m.stock(file, "import --overwrite -", 0, "1 created, 3 changed")
	m.has("BOTH", "9/0/9")
	m.has("SOLD-OUT", "5/0/5")
}

func TestABadFileChangesNothing(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	path := filepath.Join(t.TempDir(), "stock.csv")
	if err := os.WriteFile(path, []byte("sku,qty\nA,1\nB,2\nA,3\nC,0.5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	m.stock("", "import "+path, 1, "1 in row 2 and 3 in row 4", `row 5, column 2 ("qty")`, "nothing was written")
	m.get("/v1/stock").want(200, `"items":[]`)
	m.stock("", "import --skip-rows 2,5 "+path, 0, "2 created, 0 changed, 0 unchanged, 2 skipped")
	m.has("A", "3/0/3")
}

func TestAnExportMovesAwkwardSKUsToAnotherTenant(t *testing.T) {
	keys := filepath.Join(t.TempDir(), "keys.yaml")
	newKey := func(tenant string) string {
		key, stderr, code := testbed.Run(t, "", "key", "new", "--tenant", tenant, "--keys-file", keys)
		if code != 0 {
			t.Fatal(stderr)
		}
		return strings.TrimSpace(key)
	}
	from, to := newKey("from"), newKey("to")
	m := newMerchant(t, "--backend", "memory", "--keys-file", keys)
	skus := []string{"=1+1", "00731", "'007", `5" pot; red, #2`, "1.23E+11", "Total", "茶杯"}
	for _, sku := range skus {
		m.with("Authorization: Bearer "+from).put("/v1/stock/"+url.PathEscape(sku), `{"on_hand":3}`).want(200)
	}
	file := m.stock("", "export --bom --api-key "+from, 0, "\ufeffsku,", "\n'=1+1,3,3,", "\n'00731,3,3,")
	m.stock(file, "import - --api-key "+to, 0, "7 created")
	for _, sku := range skus {
		merchant{m.with("Authorization: Bearer " + to)}.has(sku, "3/0/3")
	}

	const wrong = "not-a-key-of-this-service"
	stdout, stderr, code := testbed.Run(t, "", "stock", "export", "--url", m.url, "--api-key", wrong)
	if code != 1 || stdout != "" || !strings.Contains(stderr, "--api-key") || strings.Contains(stderr, wrong) {
		t.Errorf("with a wrong key: exit code %d, output %q and %q", code, stdout, stderr)
	}
}
