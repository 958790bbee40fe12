package e2e_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

const stockFileMiB = 300

// workbookOf returns a workbook whose one sheet has a header, and whose first shared text is "sku".
func workbookOf(t *testing.T, rows, texts, styles string) string {
	t.Helper()
	const header = `<row><c t="s"><v>0</v></c><c t="str"><v>qty</v></c></row>`
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"workbook.xml": `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="/worksheet" Target="sheet.xml"/>` +
			`<Relationship Type="/sharedStrings" Target="texts.xml"/><Relationship Type="/styles" Target="styles.xml"/></Relationships>`,
		"sheet.xml":  "<worksheet><sheetData>" + header + rows + "</sheetData></worksheet>",
		"texts.xml":  "<sst><si><t>sku</t></si>" + texts + "</sst>",
		"styles.xml": "<styleSheet><cellXfs>" + styles + "</cellXfs></styleSheet>",
	} {
		part, err := archive.Create("xl/" + name)
		if err == nil {
			_, err = io.WriteString(part, text)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// greedyFiles are small, and would take much memory. Each comes with what an import says of it.
func greedyFiles(t *testing.T) map[string]string {
	t.Helper()
	const cup, shared = `<c t="str"><v>CUP</v></c><c><v>4</v></c>`, `<c t="s"><v>1</v></c>`
	text := func(bytes int) string { return "<si><t>" + strings.Repeat("x", bytes) + "</t></si>" }
	wide := "<row>" + cup + strings.Repeat(shared, 1000) + "</row>"
	runs := "<si>" + strings.Repeat("<r/>", 2_000_000) + "<r><t>RUNS</t></r></si>"
	return map[string]string{
		"larger than 1 MiB":   workbookOf(t, wide, text(9<<20), ""),
		"row 2: the row runs": workbookOf(t, wide, text(900<<10), ""),
		"MiB in its cells":    workbookOf(t, strings.Repeat("<row>"+cup+shared+"</row>", 10_000), text(900<<10), ""),
		"RUNS":                workbookOf(t, "<row>"+shared+"<c><v>4</v></c></row>", runs, ""),
		"100000 styles":       workbookOf(t, "", "", strings.Repeat("<xf/>", 1_500_000)),
		"a tag, a text":       workbookOf(t, "<row"+strings.Repeat(` a=""`, 2_000_000)+"/>", "", ""),
		"damaged":             workbookOf(t, strings.Repeat("<a>", 2_000_000), "", ""),
		"found no columns":    strings.Repeat(strings.Repeat(",", 4<<20-2)+"\n", 7),
		"row 3: the row runs": "sku,qty\nCUP,4\n" + strings.Repeat(",", 28<<20),
	}
}

func numberedRows(header, format string, rows int) string {
	file := []byte(header)
	for i := range rows {
		file = fmt.Appendf(file, format, i)
	}
	return string(file)
}

// peakMiB returns the most memory that a process has had, or 0 once it has ended.
func peakMiB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kiB, _ := strconv.Atoi(number)
	return kiB >> 10
}

// watchMemory runs a command. The peak that the kernel reports at its end would include that of the tests.
func watchMemory(t *testing.T, cmd *exec.Cmd) (peak int) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The caller reads the exit status.
		close(ended)
	}()
	for {
		peak = max(peak, peakMiB(cmd.Process.Pid))
		select {
		case <-ended:
			return peak
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func TestNoStockFileTakesTheCommandsMemory(t *testing.T) {
	t.Parallel()
	m, folder := newMerchant(t, "--backend", "memory"), t.TempDir()
	files := greedyFiles(t)
	for want, file := range files {
		const capped = `ulimit -s 1024 && ulimit -d 655360 && exec "$0" "$@"`
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", capped, testbed.Binary(t),
			"stock", "import", "--dry-run", "--url", m.url, "-")
		var said bytes.Buffer
		cmd.Env = []string{"GOMAXPROCS=2", "TMPDIR=" + folder}
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(file), &said, &said
		peak := watchMemory(t, cmd)
		if !bytes.Contains(said.Bytes(), []byte(want)) || peak > stockFileMiB {
			t.Errorf("want %q, got after %d MiB: %.600s", want, peak, &said)
		}
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("temporary files were left: %v, %v", left, err)
	}
}

func TestNoStockFileTakesTheServicesMemory(t *testing.T) {
	t.Parallel()
	server, api := startCapped(t, "--backend", "memory")
	files := greedyFiles(t)
	files["250000 counts"] = "sku,qty\n" + strings.Repeat("A,1\n", 7<<20)
	files[`"created":250000`] = numberedRows("sku,qty\n", "%050d,1\n", 250_000) // at two limits at once
	files["12 MiB of SKUs"] = numberedRows("sku,location,qty\n", "A,%d,1\n", 250_000)
	for want, file := range files {
		api.post("/console/stock-file/preview", file).want(200, want)
	}
	if peak := peakMiB(server.PID()); peak == 0 || peak > stockFileMiB {
		t.Errorf("the service took %d MiB at its peak", peak)
	}
}
