// A message at the foot of the page, which goes away by itself.
import {EditError} from './json-source.mjs';

const TOAST_MILLISECONDS = 10_000;
let toastTimer;

// `action` is the label and the function of a button to offer.
export function toast(message, action) {
  const close = () => byId('toast').replaceChildren();
  const offered = action ? actionButton(action.label, () => (close(), action.run())) : [];
  byId('toast').replaceChildren(element('span', '', message), ...[offered].flat(), Object.assign(actionButton('×', close, 'quiet'), {ariaLabel: 'Close'}));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(close, action ? 2 * TOAST_MILLISECONDS : TOAST_MILLISECONDS);
}

// The same function, but what goes wrong in it is told to the user.
export const telling = action => async (...values) => {
  try {
    await action(...values);
  } catch (error) {
    toast(error instanceof EditError ? error.message : `That did not work: ${error.message}.`);
  }
};
