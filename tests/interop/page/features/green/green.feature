Feature: Signing in

  Scenario: A customer
    Given Ada is signed in
