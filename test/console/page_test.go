package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is how long a page may take to get somewhere, on a machine that is busy with other tests.
const patience = 30 * time.Second

// A page is a tab that is used as a person would: things are found by what they say.
// Its test fails if it logs an error, breaks its security policy, calls another host or puts a key in a URL.
type page struct {
	t    testing.TB
	tab  context.Context
	shop *shop

	mu     sync.Mutex
	faults []string
}

// browse opens a path in a new tab of a desktop's size.
func (s *shop) browse(path string) *page {
	s.t.Helper()
	return s.browseIn(newTab(s.t), path)
}

func (p *page) toFront() {
	p.t.Helper()
	if _, err := chromedp.Call(p.tab, cdppage.BringToFront, cdp.Empty{}); err != nil {
		p.t.Fatal(err)
	}
}

// besideIt opens a path in another tab of the same profile, which shares the first one's localStorage.
func (p *page) besideIt(path string) *page {
	p.t.Helper()
	tab, closeTab := chromedp.NewContext(p.tab)
	p.t.Cleanup(closeTab)
	if err := chromedp.Do(tab); err != nil {
		p.t.Fatalf("open a tab: %v", err)
	}
	return p.shop.browseIn(tab, path)
}

func (s *shop) browseIn(tab context.Context, path string) *page {
	s.t.Helper()
	p := &page{t: s.t, tab: tab, shop: s}
	if err := chromedp.Listen(p.tab, p.watch); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		for _, fault := range p.takeFaults() {
			s.t.Error(fault)
		}
	})
	p.resize(desktop)
	p.visit(path)
	return p
}

// browseAs is browse for a shop that asks for a key.
func (s *shop) browseAs(key, path string) *page {
	s.t.Helper()
	p := s.browse(path)
	p.fill("API key", key)
	p.click("Sign in")
	p.see("Sign out")
	return p
}

func (p *page) watch(event any) {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		p.fault("the page threw %v", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			p.fault("the page logged the error %s%s", e.Args[0].Value, e.Args[0].Description)
		}
	case *log.EventEntryAdded:
		// The browser also logs every refusal of the API, and those are for the page to deal with.
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			p.fault("the browser logged the error %s", e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		url := strings.TrimPrefix(e.Request.URL, "blob:")
		if !strings.HasPrefix(url, p.shop.URL+"/") && !strings.HasPrefix(url, "data:") {
			p.fault("the page asked another host for %s", url)
		}
		if strings.Contains(url, "orderd_") {
			p.fault("the page put a key in the URL %s", url)
		}
	}
}

func (p *page) fault(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = append(p.faults, fmt.Sprintf(format, args...))
}

func (p *page) takeFaults() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	faults := p.faults
	p.faults = nil
	return faults
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *page) visit(path string) { p.t.Helper(); p.do(chromedp.Navigate(p.shop.URL + path)) }
func (p *page) reload()           { p.t.Helper(); p.do(chromedp.Reload()) }

// back does not wait for a load, because a move within the application makes none.
func (p *page) back() { p.t.Helper(); evaluate[bool](p, `() => { history.back(); return true }`) }

// see waits until the page shows every text.
func (p *page) see(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		await[bool](p, "show "+text, `text => document.body.innerText.includes(text)`, text)
	}
}

// miss waits until the page shows none of the texts. It holds of a blank page, so call see first.
func (p *page) miss(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		await[bool](p, "be without "+text, `text => !document.body.innerText.includes(text)`, text)
	}
}

// isAt waits until the URL has this path and query.
func (p *page) isAt(path string) {
	p.t.Helper()
	await[bool](p, "be at "+path, `path => location.pathname + location.search === path`, path)
}

// evaluate calls a JavaScript function in the page.
func evaluate[T any](p *page, function string, args ...any) T {
	p.t.Helper()
	result, err := tryEvaluate[T](p, function, args)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// await calls a JavaScript function until it returns something other than the zero value.
func await[T comparable](p *page, what, function string, args ...any) T {
	p.t.Helper()
	var none T
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		result, err := tryEvaluate[T](p, function, args)
		if err == nil && result != none {
			return result
		}
		if time.Now().After(deadline) {
			shown, _ := tryEvaluate[string](p, `() => location.href + "\n" + document.body.innerText`, nil)
			p.t.Fatalf("waited for the page to %s (last error: %v). It shows:\n%.4000s", what, err, shown)
		}
	}
}

func tryEvaluate[T any](p *page, function string, args []any) (T, error) {
	list, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		p.t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise))
}
