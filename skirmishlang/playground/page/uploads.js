// Files from this device, as Python takes them.

import { Refusal } from "./python.js";
import shipped from "./shipped.js";

export const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(Refusal.saying(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });

// The name of each, and its content in Base64.
export async function contentsOf(chosen) {
  const { bundle_bytes, bundle_files } = shipped.limits;
  if (
    chosen.length > bundle_files ||
    chosen.reduce((sum, { size }) => sum + size, 0) > bundle_bytes
  ) {
    throw Refusal.saying(
      "That is too much to open.",
      `The limit is ${bundle_files} files and ${bundle_bytes / 2 ** 20} MB.`,
    );
  }
  return Promise.all(chosen.map(async (file) => [file.name, await base64Of(file)]));
}
