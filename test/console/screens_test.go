package console_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a `folder` in which to save pictures of the pages")

type screen struct {
	name          string
	width, height int64
	scheme        string
}

var (
	desktop = screen{"desktop", 1280, 800, "light"}
	phone   = screen{"phone", 390, 844, "dark"}
)

func (p *page) resize(to screen) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(to.width, to.height), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: to.scheme}}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme})
		return err
	}))
}

// look checks that the page fits a phone and a desktop. With -screenshots, it saves a picture of each.
func (p *page) look(name string) {
	p.t.Helper()
	for _, s := range []screen{phone, desktop} {
		p.resize(s)
		await[bool](p, "fit the width of a "+s.name,
			`width => innerWidth === width && document.documentElement.scrollWidth <= width`, s.width)
		await[bool](p, "keep each cell's text inside it on a "+s.name,
			`() => [...document.querySelectorAll("td")].every(cell => cell.scrollWidth <= cell.clientWidth + 1)`)
		if *screenshots != "" {
			p.savePicture(filepath.Join(*screenshots, name+"-"+s.name+".png"))
		}
	}
}

func (p *page) savePicture(path string) {
	p.t.Helper()
	evaluate[bool](p, `async () => {
		await new Promise(requestAnimationFrame)
		const ending = document.getAnimations().filter(a => a.effect.getComputedTiming().endTime < 1000)
		await Promise.allSettled(ending.map(a => a.finished))
		return true
	}`)
	const lossless = 100
	picture, err := chromedp.Run(p.tab, chromedp.FullScreenshot(lossless))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = os.WriteFile(path, picture, 0o644)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}
