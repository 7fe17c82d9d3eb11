import { until } from "./world.mjs";

const probes = {
  visible: (locator) => locator.isVisible(),
  hidden: (locator) => locator.isHidden(),
  attached: async (locator) => (await locator.count()) > 0,
  detached: async (locator) => (await locator.count()) === 0,
};

/** Makes every locator look again at short, even intervals. Playwright's own soon grow to half a second, which most waits would pay. */
export function pollEvenly(page) {
  const locators = Object.getPrototypeOf(page.locator("body"));
  locators.waitFor = async function ({ state = "visible", timeout } = {}) {
    await until(`${this} to be ${state}`, () => probes[state](this), timeout);
  };
}
