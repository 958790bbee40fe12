package e2e_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// hasLevels checks a SKU's counts, written as "Depot=1 Shop=2".
func (m merchant) hasLevels(sku, want string) {
	m.t.Helper()
	var item struct {
		Levels []struct {
			Location string
			OnHand   int64 `json:"on_hand"`
		}
	}
	m.get("/v1/stock/" + url.PathEscape(sku)).want(200).into(&item)
	var levels []string
	for _, level := range item.Levels {
		levels = append(levels, fmt.Sprintf("%s=%d", level.Location, level.OnHand))
	}
	if got := strings.Join(levels, " "); got != want {
		m.t.Fatalf("%s has %s, want %s", sku, got, want)
	}
}

func TestImportByLocationOnEveryBackend(t *testing.T) {
	t.Parallel()
	for backend, flags := range backends {
		t.Run(backend, func(t *testing.T) {
			m := newMerchant(t, flags(t)...)
			locationsAreCreatedOnlyOnRequest(m)
			aSKUWithSeveralLevelsNeedsALocation(m)
			anExportByLocationDoesNotUndoShipments(m)
		})
	}
}

func locationsAreCreatedOnlyOnRequest(m merchant) {
	const file = "SKU,Current Quantity Shop,Current Quantity Depot,Current Quantity Unused\nCUP,4,6,\nPOT,,0,\n"
	m.put("/v1/locations/Depot", `{"priority":-1}`).want(200)
	m.stock(file, "import --by-location -", 1, "nothing was written", `no location "Shop", only "Depot", "default"`, "--create-locations")

	const create, totals = "import --by-location --create-locations ", "3 created, 0 changed, 0 unchanged"
	m.stock(file, create+"--dry-run -", 0, `create "CUP" at "Shop": 4`, `1 new location: "Shop"`, totals)
	m.get("/v1/stock").want(200, `"items":[]`)
	m.stock(file, "import --by-location -", 1, `no location "Shop"`)

	m.stock(file, create+"-", 0, `1 new location: "Shop"`, totals)
	m.hasLevels("CUP", "Depot=6 Shop=4")
	m.hasLevels("POT", "Depot=0")
	m.get("/v1/locations").want(200, `"priority":-1`)
	m.stock("sku,warehouse,qty\nCUP,shop,5\nCUP,DEPOT,6\n", "import --by-location -", 0, "0 created, 1 changed, 1 unchanged")
	m.hasLevels("CUP", "Depot=6 Shop=5")
}

func aSKUWithSeveralLevelsNeedsALocation(m merchant) {
	const file = "sku,location,qty\nNEW,a,1\nPOT,a,2\nCUP,a,3\nCUP,b,4\n"
	const unlocated = "sku,qty\nNEW,1\nPOT,2\nCUP,7\n"
	m.stock(unlocated, "import -", 1, "nothing was written", `row 4 ("CUP")`, "--location-column", "--to-location")
	m.get("/v1/stock/NEW").want(404)
	m.stock(file, "import --to-location Attic -", 1, `no location "Attic"`)

	m.stock(unlocated, "import --skip-rows 4 -", 0, "1 created, 1 changed")
	m.hasLevels("NEW", "default=1")
	m.hasLevels("POT", "Depot=2")
	m.stock(file, "import --to-location Shop --skip-rows 2,3 -", 0, "0 created, 1 changed")
	m.hasLevels("CUP", "Depot=6 Shop=7")
}

func anExportByLocationDoesNotUndoShipments(m merchant) {
	m.stock("sku,location,qty\nBOTH,Depot,5\nBOTH,Shop,5\nGONE,Depot,1\nGONE,Shop,2\n", "import --by-location -", 0)
	file := m.stock("", "export", 0)
	const want = "sku,on_hand,exported_on_hand,location,reserved,available,location_priority\n" +
		"BOTH,5,5,Depot,0,5,-1\nBOTH,5,5,Shop,0,5,0\nCUP,6,6,Depot,0,6,-1\nCUP,7,7,Shop,0,7,0\n" +
		"GONE,1,1,Depot,0,1,-1\nGONE,2,2,Shop,0,2,0\nNEW,1,1,default,0,1,0\nPOT,2,2,Depot,0,2,-1\n"
	if file != want {
		m.t.Fatalf("exported\n%s", file)
	}
	m.stock(file, "import -", 0, "0 created, 0 changed, 8 unchanged")

	file = strings.NewReplacer("BOTH,5", "BOTH,9", "CUP,7", "CUP,8").Replace(file) + "POT,3,,Shop,,,\nADDED,1,,,,,\n"
	m.sell("BOTH", 1)
	m.sell("CUP", 2)
	m.send(http.MethodDelete, "/v1/stock/GONE?location=Shop", "").want(204)
	const conflict = `("BOTH" at "Depot") was edited from 5 to 9, but on_hand is now 4`
	const totals = "1 created, 3 changed, 4 unchanged, 1 skipped, 1 in conflict"
	m.stock(file, "import --dry-run -", 1, `change "CUP" at "Shop": 7 -> 8`, conflict, totals)
	m.stock(file, "import -", 1, conflict, totals)
	for sku, want := range map[string]string{
		"BOTH": "Depot=4 Shop=9", "CUP": "Depot=4 Shop=8", "GONE": "Depot=1", "POT": "Depot=2 Shop=3", "ADDED": "default=1",
	} {
		m.hasLevels(sku, want)
	}
}

func TestAnExportMovesAwkwardLocationsToAnotherService(t *testing.T) {
	from, to := newMerchant(t, "--backend", "memory"), newMerchant(t, "--backend", "memory")
	for _, location := range []string{"007", "=1+1", "Shop", "Total", "a/b?c", "shop"} {
		from.put("/v1/locations/"+url.PathEscape(location), "{}").want(200)
		from.put("/v1/stock/CUP", fmt.Sprintf(`{"on_hand":%d,"location":%q}`, len(location), location)).want(200)
	}
	to.stock(from.stock("", "export", 0), "import --create-locations -", 0, "6 new locations", "6 created")
	to.hasLevels("CUP", "007=3 =1+1=4 Shop=4 Total=5 a/b?c=5 shop=4")

	to.stock("sku,location,qty\nCUP,shop,1\n", "import --by-location -", 0, "1 changed")
	to.stock("sku,location,qty\nCUP,SHOP,2\n", "import --by-location -", 1, `could be any of "Shop", "shop"`)
	to.stock("sku,location,qty\nCUP,Shop,2\nPOT,shop,2\n", "import --by-location -", 1, "could be any of")
	to.hasLevels("CUP", "007=3 =1+1=4 Shop=4 Total=5 a/b?c=5 shop=1")
}

func TestTooManyLocationsCreateNone(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	file := "sku,location,qty\n"
	for i := range 250 {
		file += fmt.Sprintf("CUP,bin-%d,1\n", i)
	}
	m.stock(file, "import --by-location --create-locations -", 1, "nothing was written", "at most 250")
	m.stock("", "export", 0, "sku,on_hand,exported_on_hand,reserved,available\n")
}

func TestACountThatWasTakenEarlierKeepsLaterShipments(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	m.stock("sku,qty\nCUP,10\nPOT,10\nPEN,10\n", "import -", 0)
	export := strings.Replace(m.stock("", "export", 0), "POT,10", "POT,8", 1)
	// The service keeps times to the millisecond.
	time.Sleep(5 * time.Millisecond)
	asOf := " --as-of " + time.Now().Format(time.RFC3339Nano) + " -"
	time.Sleep(5 * time.Millisecond)
	for _, sku := range []string{"CUP", "POT", "PEN"} {
		m.sell(sku, 3)
	}

	m.stock("sku,qty\nCUP,20\n", "import --reason nightly"+asOf, 0, "1 changed")
	m.stock("sku,qty\nCUP,20\n", "import"+asOf, 0, "1 unchanged")
	m.has("CUP", "17/0/17")
	m.get("/v1/stock/CUP/movements?limit=1").want(200, `"reason":"nightly"`)

	m.stock(export, "import"+asOf, 0, "0 created, 1 changed, 2 unchanged")
	m.has("POT", "5/0/5")
	m.has("PEN", "7/0/7")

	m.stock("sku,qty\nCUP,1\n", "import --as-of yesterday -", 1, "--as-of", "with its zone")
	m.stock("sku,qty\nCUP,1\n", "import --as-of 2001-01-01T00:00:00Z -", 1, "7 days")
	m.stock("sku,qty\nCUP,1\n", "import --dry-run --reason "+strings.Repeat("x", 5000)+" -", 1, "--reason")
	m.stock("sku,qty\nCUP,1\n", "import --as-of 2999-01-01T00:00:00Z --to-location Shop --create-locations -", 1, "future")
	m.stock("", "export", 0, "available\nCUP,17,17,0,17\n")
}

func TestABatchThatIsSentAgainDoesNotUndoAShipment(t *testing.T) {
	t.Parallel()
	m := newMerchant(t, "--backend", "memory")
	losing := func() merchant {
		return m.losingReplyTo("CUP", http.StatusServiceUnavailable, func() { m.sell("CUP", 1) })
	}
	losing().stock("sku,qty\nCUP,5\n", "import -", 0)
	m.has("CUP", "4/0/4")

	// The shipment brings the count back to the exported one, so that expecting it is no guard.
	losing().stock("sku,on_hand,exported_on_hand\nCUP,5,4\n", "import -", 0)
	m.has("CUP", "4/0/4")

	losing().stock("sku,on_hand,exported_on_hand\nCUP,9,4\n", "import -", 0, "1 unchanged")
	m.has("CUP", "8/0/8")

	m.stock("sku,qty\nCUP,5\n", "import -", 0, "1 changed")
}

func TestAWorkbookIsImportedFromStandardInput(t *testing.T) {
	m := newMerchant(t, "--backend", "memory")
	workbook := excelize.NewFile()
	defer workbook.Close()
	for cell, row := range map[string][]any{"A1": {"SKU", "Shop", "Depot"}, "A2": {"00731", 4, 1500}} {
		if err := workbook.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	file, err := workbook.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	m.stock(file.String(), "import -", 1, "--count-columns")
	m.stock(file.String(), "import --count-columns Shop,Depot --by-location --create-locations -", 0, `in sheet "Sheet1"`)
	m.hasLevels("00731", "Depot=1500 Shop=4")
}
