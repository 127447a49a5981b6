export { type Merged, type MergeInput, mergeDriver } from './merge-driver.ts';
export { type DriverState, driverState, registerDriver } from './register.ts';
