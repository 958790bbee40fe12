package console_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/spf13/pflag"
	"github.com/xuri/excelize/v2"

	"github.com/orderd/orderd/internal/serving/stockfile"
)

// markupText would make an element, and break the page's policy, if a page took it for HTML.
const markupText = `<img src=x onerror=alert(1)>`

// tallies waits until a file's totals read so.
func (p *page) tallies(want string) {
	p.t.Helper()
	await[bool](p, "totals "+want,
		`want => [...document.querySelectorAll(".totals > span")].map(e => e.innerText).join(", ") === want`, want)
}

// importFile confirms the import of the file that is previewed.
func (p *page) importFile(name string) {
	p.t.Helper()
	p.click("Import")
	p.see("Import " + name + "?")
	p.doubleClick("Import")
	p.see("Imported " + name)
}

func TestAFileIsPreviewedMendedAndImported(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.see("Drop a stock file here")
	p.look("files")

	p.drop("count.csv", "sku;on_hand\nMUG;1.500\nTEE;10\n"+markupText+";3\nBOWL;\nCUP;many\n")
	p.see("“Decimal mark”", "“Rows to skip”")
	if p.offers("Import") {
		t.Error("a refused file can be imported")
	}
	p.look("files-refused")
	p.choose("Decimal mark", "comma")
	p.miss("“Decimal mark”")
	p.fill("Rows to skip", "six")
	p.press(kb.Enter)
	p.objects("Rows to skip", "six")
	p.holds("Rows to skip", "six")
	p.fill("Rows to skip", "6")
	p.press(kb.Enter)
	p.tallies("1 new, 1 changed, 1 unchanged, 2 skipped")
	p.see(markupText, "+1,490", `row 5 ("BOWL")`)
	p.isAllText()
	p.look("files-preview")
	s.get("/v1/stock/MUG").has(`"on_hand":10,`)

	p.click("More options")
	p.fill("Reason", "stocktake")
	p.importFile("count.csv")
	s.get("/v1/stock/MUG/movements").has(`"reason":"stocktake"`)
	p.tallies("1 new, 1 changed, 1 unchanged, 2 skipped")
	p.look("files-imported")
	s.get("/v1/stock/MUG").has(`"on_hand":1500,`)
	p.click("Preview again")
	p.tallies("0 new, 0 changed, 3 unchanged, 2 skipped")
	p.holds("Rows to skip", "6")
}

func TestAWorkbookGoesToItsLocations(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	var content strings.Builder
	_, err := book.NewSheet("March")
	for _, sheet := range []string{"Sheet1", "March"} {
		err = errors.Join(err,
			book.SetSheetRow(sheet, "A1", &[]any{"SKU", "Location", "Quantity"}),
			book.SetSheetRow(sheet, "A2", &[]any{"MUG", "depot", len(sheet)}))
	}
	if err = errors.Join(err, book.Write(&content)); err != nil {
		t.Fatal(err)
	}
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.drop("count.xlsx", content.String())
	p.see("“Sheet”")
	p.fill("Sheet", "March")
	p.press(kb.Enter)
	p.tallies("0 new, 1 changed, 0 unchanged, 0 skipped")
	p.click("More options")
	p.click("Keep locations apart")
	p.see("“Create missing locations”")
	p.click("Create missing locations")
	p.fill("Reason", "spring count")
	p.press(kb.Enter)
	p.see("What would change", "depot")
	p.look("files-options")
	p.importFile("count.xlsx")
	s.get("/v1/stock/MUG").has(`"on_hand":15,`, `"depot"`)
	s.get("/v1/events").has("spring count")
}

func TestAnEditedExportLeavesWhatHasMovedSince(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t)
	s.put("/v1/stock/MUG", `{"on_hand": 10}`)
	s.put("/v1/stock/TEE", `{"on_hand": 10}`)
	p := s.browseAs(keys.writer, "/console/files")
	exported := p.download("Export stock")
	if want := "\ufeffsku,on_hand,exported_on_hand,reserved,available\nMUG,10,10,0,10\nTEE,10,10,0,10\n"; exported != want {
		t.Fatalf("the export is %q, want %q", exported, want)
	}

	s.put("/v1/stock/TEE", `{"on_hand": 7}`)
	p.drop("edited.csv", strings.ReplaceAll(exported, ",10,10,", ",12,10,"))
	p.tallies("0 new, 1 changed, 0 unchanged, 0 skipped, 1 in conflict")
	p.look("files-conflict")
	p.importFile("edited.csv")
	s.get("/v1/stock/MUG").has(`"on_hand":12,`)
	s.get("/v1/stock/TEE").has(`"on_hand":7,`)
	s.get("/v1/events?last=1").has(`"name":"office"`)

	p.click("Preview again")
	p.click("Overwrite")
	p.tallies("0 new, 1 changed, 1 unchanged, 0 skipped")
	p.importFile("edited.csv")
	s.get("/v1/stock/TEE").has(`"on_hand":12,`)
}

func TestALargeImportShowsItsProgress(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	file.WriteString("sku,on_hand\n")
	for n := range 20_000 {
		fmt.Fprintf(&file, "SKU-%d,1\n", n)
	}
	s := openShop(t)
	p := s.browse("/console/files")
	p.drop("all.csv", file.String())
	p.see("The first 200 of 20,000")
	evaluate[bool](p, `() => {
		window.shown = ""
		const note = () => { window.shown += document.querySelector("progress")?.parentElement.textContent ?? "" }
		new MutationObserver(note).observe(document.body, {subtree: true, childList: true, characterData: true})
		return true
	}`)
	p.importFile("all.csv")
	p.tallies("20,000 new, 0 changed, 0 unchanged, 0 skipped")
	s.get("/v1/stock/SKU-19999")
	if shown := evaluate[string](p, `() => window.shown`); !strings.Contains(shown, ",000 of 20,000") {
		t.Errorf("the progress that the page showed was %q", shown)
	}
}

func TestAnImportReportsItsEndOnAnotherPage(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.drop("count.csv", "sku,on_hand\nMUG,4\n")
	p.click("Import")
	p.see("It cannot be undone")
	s.Pause()
	p.click("Import")
	p.see("Importing count.csv")
	p.click("Events")
	p.miss("Importing count.csv")
	s.Resume()
	p.see("Imported count.csv")
	s.get("/v1/stock/MUG").has(`"on_hand":4,`)
}

func TestAnImportThatIsCutOffSaysSo(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.drop("count.csv", "sku,on_hand\nMUG,4\n")
	p.click("Import")
	p.see("It cannot be undone")
	s.Pause()
	p.click("Import")
	p.see("Importing count.csv", "Sending the file")
	p.look("files-importing")
	s.Kill()
	p.see("did not confirm the import")
	p.click("Export stock")
	p.see("Nothing was exported")
	p.look("files-outage")
	p.click("Preview again")
	p.see("orderd is not answering")
}

func TestTheFilesPageOffersEveryOptionOfTheCommand(t *testing.T) {
	t.Parallel()
	flags := pflag.NewFlagSet("import", pflag.ContinueOnError)
	new(stockfile.Options).AddFlags(flags)
	var want []string
	flags.VisitAll(func(flag *pflag.Flag) { want = append(want, flag.Name) })

	p := openShop(t).browse("/console/files")
	p.drop("count.csv", "sku,on_hand\nMUG,4\n")
	p.see("What would change")
	got := evaluate[[]string](p, `() => [...document.querySelectorAll("form [name]")].map(e => e.name).sort()`)
	if !slices.Equal(got, want) {
		t.Errorf("the page offers %v, want %v", got, want)
	}
}

func TestAFileCanDoOnlyWhatItsKeyCan(t *testing.T) {
	t.Parallel()
	const route, file = "/console/stock-file/import", "sku,on_hand\nMUG,4\n"
	s, keys := openKeyedShop(t)
	p := s.browseAs(keys.reader, "/console/files")
	p.drop("count.csv", file)
	p.tallies("1 new, 0 changed, 0 unchanged, 0 skipped")
	if p.offers("Import") {
		t.Error("a read-only key is offered the import")
	}

	s.withKey(keys.reader).send(http.MethodPost, route, file).has("read-only")
	s.withKey(keys.admin).send(http.MethodPost, route, file).is(403)
	s.withKey("").send(http.MethodPost, route, file).is(401)
	s.withKey("").send(http.MethodGet, "/console/stock-file/export", "").is(401)
	s.send(http.MethodGet, "/v1/stock/MUG", "").is(404)
}

func TestAnotherSiteCannotWrite(t *testing.T) {
	t.Parallel()
	const route, file = "/console/stock-file/import", "sku,on_hand\nMUG,4\n"
	s := openShop(t)
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Origin: http://elsewhere.example", "Host: elsewhere.example"} {
		s.send(http.MethodPost, route, file, header).is(403)
		s.send(http.MethodPut, "/v1/stock/MUG", `{"on_hand": 4}`, header).is(403)
	}
	s.send(http.MethodGet, "/v1/stock/MUG", "").is(404)
	s.send(http.MethodPost, route, file, "Sec-Fetch-Site: same-origin").is(200)
	s.get("/v1/stock/MUG")
}

func TestAFileBeyondTheConsolesLimitsIsSentToTheCommand(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	p := s.browse("/console/files")
	p.drop("huge.csv", strings.Repeat("x", 32<<20+1))
	p.see("huge.csv is larger than 32 MiB")

	var file strings.Builder
	file.WriteString("sku,on_hand\n")
	for n := range 250_001 {
		fmt.Fprintf(&file, "S%d,1\n", n)
	}
	s.send(http.MethodPost, "/console/stock-file/import", file.String()).has("more than 250000 counts", "orderd stock import")
	s.send(http.MethodGet, "/v1/stock/S0", "").is(404)
}

func TestAFileIsImportedByKeyboard(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.see("Drop a stock file here")
	for presses := 0; !evaluate[bool](p, `() => document.activeElement.type === "file"`); presses++ {
		if presses == 40 {
			t.Fatal("Tab never reaches the choice of a file")
		}
		p.press(kb.Tab)
	}
	// The dialog that Enter would open is the system's.
	p.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{p.saveFile("count.csv", "sku,on_hand\nMUG,4\n")}))
	p.see("What would change")
	p.press(kb.Tab + kb.Enter)
	p.see("Import count.csv?")
	p.press(kb.Tab + kb.Enter)
	p.see("Imported count.csv")
	s.get("/v1/stock/MUG").has(`"on_hand":4,`)
}

func TestTermsAreShownAndSetOnRequest(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.drop("terms.csv", "sku,on_hand,limit_per_customer\nMUG,10,2\nCARD,Unlimited,\n")
	p.tallies("1 new, 0 changed, 1 unchanged, 0 skipped")
	p.see("not applied without “Set terms”", "not counted")
	p.click("Set terms")
	p.tallies("1 new, 1 changed, 0 unchanged, 0 skipped")
	p.look("files-terms")
	p.importFile("terms.csv")
	s.get("/v1/stock/MUG").has(`"limit_per_customer":2,`)
}

func TestAnImportThatStoppedGoesOnFromItsOwnTime(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	p := s.browse("/console/files")
	p.drop("count.csv", "sku,on_hand\nMUG,4\n")
	p.see("What would change")
	// The connection breaks once the counts are written, and before the report arrives.
	evaluate[bool](p, `() => {
		const whole = window.fetch
		window.fetch = async (request, ...rest) => {
			const response = await whole(request, ...rest)
			if (!request.url?.includes("stock-file/import")) return response
			return new Response((await response.text()).replace(/^{"report".*\n/m, ""))
		}
		return true
	}`)
	p.click("Import")
	p.see("It cannot be undone")
	p.click("Import")
	p.see("did not confirm the import")
	s.send(http.MethodPost, "/v1/stock/MUG/adjustments", `{"delta": -1}`, "Idempotency-Key: k").is(200)
	p.click("Preview again")
	p.tallies("0 new, 0 changed, 1 unchanged, 0 skipped")
}
