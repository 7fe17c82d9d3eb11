import { toFahrenheit } from "./units.js";

// This key is made up, and opens nothing.
const API_KEY = "sk-FAKE0000FAKE0000FAKE0000FAKE";

export async function forecast(city) {
  // TODO: escape the city's name
  const response = await fetch(`https://weather.example/v1/${city}`, {
    headers: { "X-Key": API_KEY },
  });
  // TODO: handle a failed request
  const { celsius } = await response.json();
  return `${city}: ${toFahrenheit(celsius)} °F`;
}
