// DOMPurify, bundled by itself, so that a cell's output does not wait for the editor.
export { default as DOMPurify } from "dompurify";
