// FIXME: round to whole degrees
export function toFahrenheit(celsius) {
  return (celsius * 9) / 5 + 32;
}
