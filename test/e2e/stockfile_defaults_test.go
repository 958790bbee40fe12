package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestAShopWithLocationsKeepsAFilesApart(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	m.stock("sku,location,qty\nPOT,a,-3\nPOT,b,5\n", "import -", 0, "2 locations summed because the shop has only one")
	m.hasLevels("POT", "default=2")

	m.put("/v1/locations/north", "{}").want(200)
	m.put("/v1/locations/Old%20Town", "{}").want(200)
	m.put("/v1/stock/CUP", `{"on_hand": 40, "location": "north"}`).want(200)
	const file = "sku,location,qty\nCUP,old_town,3\n"
	m.stock(file, "import --dry-run -", 0, `create "CUP" at "Old Town": 3`, `left alone: row 2 ("CUP", 40 at "north")`)
	m.stock("sku,qty\nCUP,1\nNEW,1\n", "import --dry-run -", 0, `change "CUP" at "north": 40 -> 1`, `create "NEW" at "default": 1`)
	m.stock(file, "import -", 0)
	m.stock(file+"CUP,west,1\n", "import -", 1, `no location "west"`, "--to-location")
	m.hasLevels("CUP", "Old Town=3 north=40")
}

func TestAnExportSellsTheSameInAnEmptyShop(t *testing.T) {
	from, to := newMerchant(t, "--backend", "memory"), newMerchant(t, "--backend", "memory")
	from.put("/v1/locations/Damaged", `{"sells": false}`).want(200)
	from.put("/v1/locations/default", `{"priority": -2}`).want(200)
	for _, item := range [][2]string{
		{"CUP", `{"on_hand": 4, "limit_per_customer": 2, "backorder_limit": 1, "name": "=Cup; \"blue\""}`},
		{"CUP", `{"on_hand": 6, "location": "Damaged"}`},
		{"GIFT", `{"tracked": false, "sale_starts_at": "2020-01-01T00:00:00.5Z", "sale_ends_at": "2090-01-01T00:00:00Z"}`},
		{"HALL", `{"on_hand": 1, "name": "'007", "waiting_limit": 9, "low_stock_at": 1}`},
		{"A-SEAT", `{"on_hand": 30, "components": [{"sku": "HALL", "quantity": 1}]}`},
	} {
		from.put("/v1/stock/"+item[0], item[1]).want(200)
	}
	file := from.stock("", "export", 0, "sku,on_hand,exported_on_hand,location,reserved,available,name,", `"'=Cup; `)
	to.stock(file, "import --dry-run -", 0, "5 created")
	to.stock(file, "import -", 0, "5 created", `location "default", priority 0 -> -2`)
	for _, path := range []string{"/v1/stock", "/v1/locations"} {
		if want, got := from.get(path).want(200).text, to.get(path).want(200).text; got != want {
			t.Errorf("%s was\n%s\nand is\n%s", path, want, got)
		}
	}
	to.has("A-SEAT", "30/0/1")
	if got := to.stock(file, "import -", 0); got != "0 created, 0 changed, 5 unchanged, 0 skipped\n" {
		t.Error(got)
	}

	to.send(http.MethodDelete, "/v1/stock/CUP?location=Damaged", "").want(204)
	to.send(http.MethodDelete, "/v1/locations/Damaged", "").want(204)
	to.send(http.MethodDelete, "/v1/stock/GIFT", "").want(204)
	to.stock(file, "import --create-locations -", 0, "not in the shop", `("CUP" at "Damaged")`, `("GIFT")`, "0 created, 0 changed")
	if got := to.get("/v1/locations").want(200).text; strings.Contains(got, "Damaged") {
		t.Errorf("a location came back: %s", got)
	}
}

func TestAnExportKeepsAPausedOrStoppedSaleOffSale(t *testing.T) {
	from, to := newMerchant(t, "--backend", "memory"), newMerchant(t, "--backend", "memory")
	for sku, end := range map[string]string{"PAUSED": "2080", "STOPPED": "2020"} {
		from.put("/v1/stock/"+sku, `{"on_hand": 1, "sale_ends_at": "`+end+`-01-01T00:00:00Z"}`).want(200)
		from.put("/v1/stock/"+sku, `{"sale_starts_at": "2090-01-01T00:00:00Z"}`).want(200)
	}
	file := from.stock("", "export", 0)
	from.stock(file, "import -", 0, "2 unchanged")
	to.stock(file, "import -", 0, "2 created")
	to.get("/v1/stock/PAUSED").want(200, `"availability":"upcoming"`, `"sale_starts_at":"9999-`)
	to.get("/v1/stock/STOPPED").want(200, `"availability":"ended"`)
}

func TestTermsOfStockThatExistsChangeOnlyOnRequest(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	m.stock("sku,qty,limit_per_customer\nCUP,5,1\nPOT,5,\nPEN,5,\nCARD,Unlimited,\n", "import -", 0, `untracked: row 5 ("CARD")`)
	m.get("/v1/stock/CUP").want(200, `"limit_per_customer":1,`)
	m.stock("sku,qty\nCARD,0\n", "import -", 0, `warning: an untracked SKU sells without limit`, `"CARD"`)

	const file = "sku,qty,limit_per_customer\nCUP,6,2\nPOT,,3\nPEN,Unlimited,\n"
	m.stock(file, "import -", 0, `without --set-terms: row 2 ("CUP", limit_per_customer "1" -> "2")`, `"PEN", tracked`)
	m.get("/v1/stock/CUP").want(200, `"on_hand":6,`, `"limit_per_customer":1,`)
	m.has("PEN", "5/0/5")
	m.stock(file, "import --set-terms --dry-run -", 0, "0 created, 3 changed")
	m.stock(file, "import --set-terms -", 0, "0 created, 3 changed")
	m.get("/v1/stock/POT").want(200, `"on_hand":5,`, `"limit_per_customer":3,`)
	m.get("/v1/stock/PEN").want(200, `"tracked":false`)

	export := strings.Replace(m.stock("", "export", 0), "true,3", "true,", 1)
	m.sell("POT", 1)
	m.stock(export, "import --set-terms -", 0, "0 created, 1 changed, 3 unchanged")
	m.get("/v1/stock/POT").want(200, `"on_hand":4,`, `"limit_per_customer":0,`)

	m.stock("sku,name,qty\nCUP,Blue cup,6\n", "import -", 0, `another name, not applied without --set-terms: row 2 ("CUP")`)
	m.stock("sku,name,qty\nCUP,Blue cup,\n", "import --set-terms -", 0, "1 changed")
	m.get("/v1/stock/CUP").want(200, `"name":"Blue cup"`)

	const set = "sku\tqty\tcomponents\nA\t1\t\nSET\t1\t\"[{\"\"sku\"\":\"\"LID\"\",\"\"quantity\"\":1}]\"\n"
	m.stock(set, "import -", 1, "nothing was written", `row 3: the component "LID"`)
	m.get("/v1/stock/A").want(404)
}

func TestCountsOfAvailableUnitsNeedAReadingOnceOrdersHoldSome(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	file := func(count int) string { return fmt.Sprintf("Variant SKU,Variant Inventory Qty\nCUP,%d\n", count) }
	m.stock(file(10), "import -", 0)
	m.hold("CUP", 3)
	m.stock(file(7), "import -", 1, `"CUP", 3 held`, "--counts available", "--counts on-hand")
	m.has("CUP", "10/3/7")
	m.stock(file(8), "import --counts available -", 0)
	m.has("CUP", "11/3/8")
	m.stock(file(-1), "import --counts available -", 0)
	m.has("CUP", "2/3/0")
	m.stock(file(8), "import --counts on-hand -", 0)
	m.has("CUP", "8/3/5")
}

func TestADryRunPredictsCountsThatWereTakenEarlier(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	m.stock("sku,qty\nCUP,10\nPOT,10\nPEN,10\n", "import -", 0)
	earlier := m.now()
	m.sell("CUP", 3)
	m.sell("POT", 1)
	m.stock("sku,qty\nPEN,10\n", "import -", 0, "1 unchanged")

	const file, totals = "sku,qty\nCUP,20\nPOT,10\nPEN,42\n", "0 created, 1 changed, 2 unchanged"
	m.stock(file, "import --dry-run --as-of "+earlier+" -", 0, `change "CUP": 7 -> 17`, totals)
	m.stock(file, "import --as-of "+earlier+" -", 0, totals, `left at a newer count: rows 3 ("POT"), 4 ("PEN")`)
	m.has("CUP", "17/0/17")
	m.has("PEN", "10/0/10")
}

func TestNoRetryOfALongImportUndoesAShipment(t *testing.T) {
	t.Parallel()
	m := newMerchant(t, "--backend", "memory")
	losing := m.losingReplyTo("S-10999", http.StatusServiceUnavailable, func() { m.sell("S-10999", 1) })
	losing.stock(numberedRows("sku,qty\n", "S-%05d,5\n", 11_000), "import -", 0, "if this import is cut off")
	m.has("S-10999", "4/0/4")
}

// interrupt runs an import whose batch with a SKU is written but refused, and returns the flags that finish it.
func (m merchant) interrupt(file, sku string) (flags string) {
	m.t.Helper()
	url := m.losingReplyTo(sku, http.StatusForbidden).url
	_, said, code := testbed.Run(m.t, file, "stock", "import", "--url", url, "-")
	advice := regexp.MustCompile(`run it again with (.*)\n.*stopped after 1000 of 2500`).FindStringSubmatch(said)
	if code != 1 || advice == nil {
		m.t.Fatalf("exit code %d: %s", code, said)
	}
	return advice[1]
}

func TestAnInterruptedImportIsFinishedAsItSays(t *testing.T) {
	t.Parallel()
	m := newMerchant(t, "--backend", "memory")
	finish := func(file, flags string, exitCode int, texts ...string) {
		t.Helper()
		m.stock(file, "import "+flags+" -", exitCode, texts...)
	}

	export := numberedRows("sku,on_hand,exported_on_hand\n", "S-%04d,5,5\n", 2500)
	flags := m.interrupt(export, "S-1500")
	m.sell("S-0000", 1)
	finish(export, flags, 0, "500 created, 0 changed, 2000 unchanged")
	m.has("S-0000", "4/0/4")

	counts := numberedRows("sku,qty\n", "S-%04d,7\n", 2500)
	flags = m.interrupt(counts, "S-1500")
	m.sell("S-1500", 2)
	finish(counts, flags, 0, "0 created, 500 changed, 2000 unchanged")
	m.has("S-1500", "5/0/5")

	edited := regexp.MustCompile(`(?m)^(S-\d+),\d,`).ReplaceAllString(m.stock("", "export", 0), "$1,9,")
	m.sell("S-2400", 1)
	flags = m.interrupt(edited, "S-1500")
	m.sell("S-0001", 2) // back to its exported count
	m.sell("S-0002", 1)
	finish(edited, flags, 1, "499 changed, 2000 unchanged, 0 skipped, 1 in conflict", `"S-2400"`)
	for sku, want := range map[string]string{"S-0001": "7/0/7", "S-0002": "8/0/8", "S-2400": "6/0/6", "S-2499": "9/0/9"} {
		m.has(sku, want)
	}
}

func TestAnImportOutlastsAnInstanceWhoseClockIsAhead(t *testing.T) {
	t.Parallel()
	m := newMerchant(t, "--backend", "memory")
	ahead := m.through(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
		if r.URL.Path != "/v1/time" {
			service.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"now": %q}`, time.Now().Add(500*time.Millisecond).Format(time.RFC3339Nano))
	})
	ahead.stock("sku,qty\nCUP,5\n", "import -", 0, "1 created")
}
