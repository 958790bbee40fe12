package console_test

import "testing"

// faintTexts lists the texts whose contrast with what lies behind them is under 4.5, the least that WCAG AA allows.
const faintTexts = `() => {
	const pixel = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true})
	const paint = color => {
		pixel.fillStyle = color
		pixel.fillRect(0, 0, 1, 1)
	}
	const paintBehind = e => {
		if (e.parentElement) paintBehind(e.parentElement)
		paint(getComputedStyle(e).backgroundColor)
	}
	const luminance = () => {
		const linear = c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4
		const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map(c => linear(c / 255))
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
	}
	const isFaint = e => {
		paintBehind(e)
		const ground = luminance()
		paint(getComputedStyle(e).color)
		return Math.max(ground / luminance(), luminance() / ground) < 4.5
	}
	const hasText = e => [...e.childNodes].some(node => node instanceof Text && node.data.trim())
	return [...document.querySelectorAll("body *")].filter(e => e.checkVisibility() && hasText(e) && isFaint(e)).map(e => e.innerText)
}`

func TestTextIsLegibleInLightAndDark(t *testing.T) {
	t.Parallel()
	s := openStockedShop(t)
	id := s.placeOrder("cart-1", "ada", "MUG", 10)
	s.post("/v1/orders/"+s.placeOrder("cart-2", "bo", "TEE", 1)+"/pay", `{}`)
	p := s.browse("/console/locations")
	for path, loaded := range map[string]string{
		"/console":              "Soonest first",
		"/console/orders":       "cart-1",
		"/console/orders/" + id: "Timeline",
		"/console/stock/MUG":    "Over its last",
		"/console/locations":    "Yes",
	} {
		p.visit(path)
		p.see(loaded)
		grounds := map[string]bool{}
		for _, scheme := range []string{"light", "dark"} {
			themed := desktop
			themed.scheme = scheme
			p.resize(themed)
			grounds[evaluate[string](p, `() => getComputedStyle(document.body).backgroundColor`)] = true
			if faint := evaluate[[]string](p, faintTexts); len(faint) > 0 {
				t.Errorf("in %s, %s is too faint at %q", scheme, path, faint)
			}
		}
		if len(grounds) == 1 {
			t.Errorf("%s is the same in light and dark", path)
		}
	}
}
